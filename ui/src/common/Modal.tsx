import * as Dialog from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { t } from "../i18n";
import { IconButton } from "./IconButton";

interface Props {
  title: string;
  onClose: () => void;
  variant?: "dialog" | "sheet" | "drawer";
  /** While work is running, a stray click beside the dialog must not end it. */
  locked?: boolean;
  children: ReactNode;
}

export function Modal({ title, onClose, variant = "dialog", locked, children }: Props) {
  const [opener] = useState(document.activeElement as HTMLElement | null);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content
          className={variant}
          aria-describedby={undefined}
          onInteractOutside={(event) => locked && event.preventDefault()}
          onCloseAutoFocus={() => opener?.focus()}
        >
          <div className="bar">
            <Dialog.Title>{title}</Dialog.Title>
            <IconButton label={t.common.close} onClick={onClose}>
              <X />
            </IconButton>
          </div>
          {children}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
