import * as Popover from "@radix-ui/react-popover";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Command } from "cmdk";
import { Building2, Search, X } from "lucide-react";
import { useState } from "react";
import { api } from "../api/routes";
import { t } from "../i18n";

export interface PickedCompany {
  code: string;
  name: string;
}

interface Props {
  company?: PickedCompany;
  runtimeId?: string;
  open: boolean;
  onOpenChange: (open: boolean) => void;
  onChange: (company?: PickedCompany) => void;
  onClosed: () => void;
}

export function CompanyPicker({ company, runtimeId, open, onOpenChange, onChange, onClosed }: Props) {
  const [typed, setTyped] = useState("");
  const [highlighted, setHighlighted] = useState("");
  const query = typed.trim();
  const found = useQuery({
    queryKey: ["companies", runtimeId, query],
    queryFn: () => api.companies(query, runtimeId),
    enabled: open,
    placeholderData: keepPreviousData,
  });

  // Matches of an earlier query stay on show while the next load, but Enter must not take one.
  const isCurrent = !found.isPlaceholderData && !found.isPending;
  // A company that is not stored yet is fetched when it is first asked about.
  const offersTyped = Boolean(query) && isCurrent && !found.data?.length;
  // Empty while loading: cmdk drops its selection then, and takes ours back only when the value changes.
  const values = offersTyped ? [query] : isCurrent ? (found.data ?? []).map(({ id }) => id) : [];

  function pick(picked: PickedCompany) {
    onChange(picked);
    onOpenChange(false);
    setTyped("");
  }

  return (
    <Popover.Root open={open} onOpenChange={onOpenChange}>
      <span className="option-chip" data-on={Boolean(company)}>
        <Popover.Trigger aria-label={company ? undefined : t.composer.company}>
          <Building2 /> <span className="clip">{company?.name ?? t.composer.company}</span>
        </Popover.Trigger>
        {company && (
          <button type="button" aria-label={t.composer.clearCompany} onClick={() => onChange(undefined)}>
            <X />
          </button>
        )}
      </span>
      <Popover.Portal>
        <Popover.Content
          className="popup picker"
          aria-label={t.composer.company}
          align="start"
          sideOffset={6}
          collisionPadding={8}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            onClosed();
          }}
        >
          <Command
            shouldFilter={false}
            label={t.composer.findCompany}
            value={values.includes(highlighted) ? highlighted : (values[0] ?? "")}
            onValueChange={setHighlighted}
          >
            <div className="picker-search">
              <Search />
              <Command.Input value={typed} onValueChange={setTyped} placeholder={t.composer.findCompany} />
            </div>
            <Command.List>
              {found.data?.map(({ id, code, name, market }) => (
                <Command.Item
                  key={id}
                  value={id}
                  disabled={!isCurrent}
                  className="option"
                  onSelect={() => pick({ code, name })}
                >
                  <span className="clip">{name}</span>
                  <small>
                    {code} · {market}
                  </small>
                </Command.Item>
              ))}
              {offersTyped && (
                <Command.Item
                  value={query}
                  className="option"
                  onSelect={() => pick({ code: query, name: query })}
                >
                  {t.composer.asTyped(query)}
                </Command.Item>
              )}
            </Command.List>
            {found.error && <p className="popup-label">{found.error.message}</p>}
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
