import { ArrowUp, Bookmark, ChevronDown, LayoutTemplate, Square, Swords, Telescope } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { IconButton } from "../common/IconButton";
import { Menu, MenuChoices } from "../common/Menu";
import { t } from "../i18n";
import { useReadyRuntimes } from "../runtimes/useRuntimes";
import { CompanyPicker, type PickedCompany } from "./CompanyPicker";
import { type LocalTemplate, useTemplates } from "./templates";
import type { Question } from "./turn";

export interface Draft {
  text: string;
  company?: PickedCompany;
  template?: string;
  deep?: boolean;
  critic?: string;
  remember?: boolean;
}

interface Props {
  draft: Draft;
  onChange: (draft: Draft) => void;
  runtimeId?: string;
  isFollowUp: boolean;
  onSend: (question: Question) => void;
  /** Given while a turn is running. */
  onStop?: () => void;
}

export function Composer({ draft, onChange, runtimeId, isFollowUp, onSend, onStop }: Props) {
  const input = useRef<HTMLTextAreaElement>(null);
  const [picking, setPicking] = useState(false);
  const { company, deep } = draft;
  const template = useTemplates().find(({ name }) => name === draft.template);
  const change = (part: Partial<Draft>) => onChange({ ...draft, ...part });
  const typed = draft.text.trim();
  const needsCompany = !typed && Boolean(template?.question) && !company;
  const canSend = Boolean(typed || template?.question) && Boolean(runtimeId) && !onStop;

  useEffect(() => focusInput(input.current), []);
  // biome-ignore lint/correctness/useExhaustiveDependencies: only choosing a template opens the picker
  useEffect(() => setPicking(needsCompany), [template?.name]);

  function send() {
    if (!canSend) return;
    if (needsCompany) return setPicking(true);
    onSend({
      question: typed || (template?.question ?? "").replaceAll("{company}", () => company?.name ?? ""),
      company: company?.code,
      template: template?.name,
      deep,
      critic: deep ? draft.critic : undefined,
      remember: deep && draft.remember,
      labels: { company: company?.name, template: template?.title },
    });
    change({ text: "", template: undefined });
  }

  function sendOnEnter(event: KeyboardEvent) {
    // Safari ends the composition before this event, and marks it only by the key code.
    const composing = event.nativeEvent.isComposing || event.keyCode === 229;
    if (event.key !== "Enter" || event.shiftKey || composing) return;
    event.preventDefault();
    send();
  }

  return (
    <div className="composer">
      <textarea
        ref={input}
        rows={1}
        aria-label={t.composer.question}
        placeholder={
          t.composer.placeholders[template?.question ? "template" : isFollowUp ? "followUp" : "first"]
        }
        value={draft.text}
        onChange={(event) => change({ text: event.target.value })}
        onKeyDown={sendOnEnter}
      />
      <div className="composer-row">
        <div className="composer-options">
          <CompanyPicker
            company={company}
            runtimeId={runtimeId}
            open={picking}
            onOpenChange={setPicking}
            onChange={(company) => change({ company })}
            onClosed={() => input.current?.focus()}
          />
          <TemplateMenu template={template} onChange={(template) => change({ template })} />
          <Toggle on={deep} onChange={(deep) => change({ deep })}>
            <Telescope /> {t.composer.deep}
          </Toggle>
          {deep && (
            <>
              <CriticMenu
                author={runtimeId}
                critic={draft.critic}
                onChange={(critic) => change({ critic })}
              />
              <Toggle on={draft.remember} onChange={(remember) => change({ remember })}>
                <Bookmark /> {t.composer.remember}
              </Toggle>
            </>
          )}
        </div>
        {onStop ? (
          <IconButton
            className="send"
            label={t.composer.stop}
            onClick={() => {
              onStop();
              focusInput(input.current);
            }}
          >
            <Square fill="currentColor" className="stop-icon" />
          </IconButton>
        ) : (
          <IconButton className="send" label={t.composer.send} disabled={!canSend} onClick={send}>
            <ArrowUp />
          </IconButton>
        )}
      </div>
    </div>
  );
}

function focusInput(input: HTMLElement | null): void {
  // On a touch screen, focus would cover the page with a keyboard.
  if (matchMedia("(hover: hover)").matches) input?.focus();
}

function Toggle({
  on = false,
  onChange,
  children,
}: {
  on?: boolean;
  onChange: (on: boolean) => void;
  children: ReactNode;
}) {
  return (
    <span className="option-chip" data-on={on}>
      <button type="button" aria-pressed={on} onClick={() => onChange(!on)}>
        {children}
      </button>
    </span>
  );
}

function TemplateMenu({
  template,
  onChange,
}: {
  template?: LocalTemplate;
  onChange: (name?: string) => void;
}) {
  const choices = useTemplates().map(({ name, title }) => ({ value: name, label: title }));
  return (
    <span className="option-chip" data-on={Boolean(template)}>
      <Menu
        trigger={
          <button type="button">
            <LayoutTemplate /> <span className="clip">{template?.title ?? t.composer.template}</span>
          </button>
        }
      >
        <MenuChoices
          label={t.composer.template}
          value={template?.name ?? ""}
          choices={[{ value: "", label: t.composer.noTemplate }, ...choices]}
          onChange={(name) => onChange(name || undefined)}
        />
      </Menu>
    </span>
  );
}

function CriticMenu(props: { author?: string; critic?: string; onChange: (critic?: string) => void }) {
  const choices = [
    { value: "", label: t.composer.sameAgent },
    ...useReadyRuntimes()
      .filter(({ runtimeId }) => runtimeId !== props.author)
      .map(({ runtimeId, displayName }) => ({ value: runtimeId, label: displayName })),
  ];
  const value = props.critic ?? "";
  return (
    <span className="option-chip" data-on={Boolean(value)}>
      <Menu
        trigger={
          <button type="button">
            <Swords /> {t.composer.critic}: {choices.find((choice) => choice.value === value)?.label}
            <ChevronDown />
          </button>
        }
      >
        <MenuChoices
          label={t.composer.criticHint}
          value={value}
          choices={choices}
          onChange={(critic) => props.onChange(critic || undefined)}
        />
      </Menu>
    </span>
  );
}
