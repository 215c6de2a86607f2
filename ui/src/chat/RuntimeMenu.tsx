import { ChevronDown } from "lucide-react";
import { Menu, MenuChoices } from "../common/Menu";
import { t } from "../i18n";
import { ModelChoices, useChosenModel, useModelChange } from "../runtimes/ModelChoices";
import { DEMO, useRuntimeName, useRuntimes } from "../runtimes/useRuntimes";

interface Props {
  runtimeId?: string;
  /** Absent once the conversation has begun: it keeps its runtime to the end. */
  onChange?: (runtimeId: string) => void;
}

export function RuntimeMenu({ runtimeId, onChange }: Props) {
  const installed = useRuntimes().data?.filter((runtime) => runtime.readiness.install) ?? [];
  const name = useRuntimeName(runtimeId);
  const model = useChosenModel(runtimeId);
  const modelChange = useModelChange(runtimeId);
  const choices = [
    ...installed.map((runtime) => ({
      value: runtime.runtimeId,
      label: runtime.displayName,
      hint: runtime.groundedReady ? undefined : t.runtimes.states.notReady,
    })),
    { value: DEMO, label: t.demo.name, hint: t.demo.hint },
  ];
  const trigger = (
    <button type="button" className="runtime-menu">
      <b>{name ?? t.chat.chooseRuntime}</b> <span className="clip">{model}</span> <ChevronDown />
    </button>
  );
  return (
    <>
      <Menu trigger={trigger}>
        <MenuChoices
          label={onChange ? t.chat.runtime : t.chat.keepsRuntime}
          value={runtimeId ?? ""}
          choices={onChange ? choices : choices.filter(({ value }) => value === runtimeId)}
          onChange={(next) => onChange?.(next)}
        />
        {runtimeId && runtimeId !== DEMO && (
          <ModelChoices runtimeId={runtimeId} onChange={modelChange.mutate} />
        )}
      </Menu>
      {modelChange.error && (
        <small role="alert" data-tone="bad">
          {modelChange.error.message}
        </small>
      )}
    </>
  );
}
