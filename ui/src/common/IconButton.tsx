import type { ComponentProps } from "react";

export function IconButton({
  label,
  className = "",
  ...props
}: { label: string } & ComponentProps<"button">) {
  return (
    <button
      type="button"
      className={`icon-button ${className}`}
      aria-label={label}
      title={label}
      {...props}
    />
  );
}
