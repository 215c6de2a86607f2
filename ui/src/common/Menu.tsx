import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { Check } from "lucide-react";
import type { ReactNode } from "react";

export function Menu(props: { trigger: ReactNode; align?: "start" | "end"; children: ReactNode }) {
  return (
    <Dropdown.Root>
      <Dropdown.Trigger asChild>{props.trigger}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content
          className="popup"
          align={props.align ?? "start"}
          sideOffset={6}
          collisionPadding={8}
        >
          {props.children}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

export function MenuItem(props: { onSelect: () => void; children: ReactNode }) {
  return <Dropdown.Item className="option" {...props} />;
}

export interface Choice<Value> {
  value: Value;
  label: string;
  hint?: string;
}

interface ChoicesProps<Value> {
  label: string;
  value: Value;
  choices: Choice<Value>[];
  onChange: (value: Value) => void;
}

export function MenuChoices<Value extends string>({ label, value, choices, onChange }: ChoicesProps<Value>) {
  return (
    <Dropdown.RadioGroup value={value} onValueChange={(next) => onChange(next as Value)} aria-label={label}>
      <Dropdown.Label className="popup-label">{label}</Dropdown.Label>
      {choices.map((choice) => (
        <Dropdown.RadioItem key={choice.value} value={choice.value} className="option">
          <span>
            {choice.label}
            {choice.hint && <small>{choice.hint}</small>}
          </span>
          <Dropdown.ItemIndicator>
            <Check />
          </Dropdown.ItemIndicator>
        </Dropdown.RadioItem>
      ))}
    </Dropdown.RadioGroup>
  );
}
