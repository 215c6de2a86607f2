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
  const query = typed.trim();
  const found = useQuery({
    queryKey: ["companies", runtimeId, query],
    queryFn: () => api.companies(query, runtimeId),
    enabled: open,
    placeholderData: keepPreviousData,
  });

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
          align="start"
          sideOffset={6}
          collisionPadding={8}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            onClosed();
          }}
        >
          <Command shouldFilter={false} label={t.composer.findCompany}>
            <div className="picker-search">
              <Search />
              <Command.Input value={typed} onValueChange={setTyped} placeholder={t.composer.findCompany} />
            </div>
            <Command.List>
              {found.data?.map(({ id, code, name, market }) => (
                <Command.Item key={id} value={id} className="option" onSelect={() => pick({ code, name })}>
                  <span className="clip">{name}</span>
                  <small>
                    {code} · {market}
                  </small>
                </Command.Item>
              ))}
              {/* A company that is not stored yet is fetched when it is first asked about. */}
              {query && !found.isFetching && !found.data?.length && (
                <Command.Item className="option" onSelect={() => pick({ code: query, name: query })}>
                  {t.composer.useAsTyped(query)}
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
