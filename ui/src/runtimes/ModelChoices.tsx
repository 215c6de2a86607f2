import { useQuery } from "@tanstack/react-query";
import { api } from "../api/routes";
import { MenuChoices } from "../common/Menu";
import { Spinner } from "../common/Spinner";
import { t } from "../i18n";
import { useRuntimeChange } from "./useRuntimes";

export function useChosenModel(runtimeId: string | undefined): string | undefined {
  const { data } = useQuery({ queryKey: ["runtimes", "preferences"], queryFn: api.preferences });
  return runtimeId && data?.models[runtimeId];
}

/** Kept by the menu's owner, so that a failure can still be shown after the menu has closed. */
export function useModelChange(runtimeId = "") {
  return useRuntimeChange((model: string) => api.chooseModel(runtimeId, model || null));
}

/** The content of a menu. Listing models starts the agent, so it happens only when the menu opens. */
export function ModelChoices({
  runtimeId,
  onChange,
}: {
  runtimeId: string;
  onChange: (model: string) => void;
}) {
  const chosen = useChosenModel(runtimeId) ?? "";
  const models = useQuery({
    queryKey: ["models", runtimeId],
    queryFn: () => api.models(runtimeId),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const choices = (models.data ?? []).map(({ id, name }) => ({ value: id, label: name }));
  return (
    <>
      <MenuChoices
        label={t.runtimes.model}
        value={chosen}
        choices={[{ value: "", label: t.runtimes.ownModel }, ...choices]}
        onChange={onChange}
      />
      {models.isPending && (
        <p className="popup-label">
          <Spinner /> {t.runtimes.listingModels}
        </p>
      )}
      {models.error && <p className="popup-label">{models.error.message}</p>}
    </>
  );
}
