import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { api } from "../api/routes";
import type { RuntimeStatus } from "../api/schema";
import { t } from "../i18n";

/** The scripted agent on invented companies. It is in no list of runtimes, and is always ready. */
export const DEMO = "demo";

export function useRuntimes() {
  return useQuery({ queryKey: ["runtimes"], queryFn: () => api.runtimes(false) });
}

export function useReadyRuntimes(): RuntimeStatus[] {
  return useRuntimes().data?.filter((runtime) => runtime.groundedReady) ?? [];
}

export function useRuntimeName(runtimeId: string | undefined): string | undefined {
  const known = useRuntimes().data?.find((runtime) => runtime.runtimeId === runtimeId);
  return runtimeId === DEMO ? t.demo.name : (known?.displayName ?? runtimeId);
}

/** A default is never passed over: a question must not go to another vendor unasked. */
export function automaticRuntime(runtimes: RuntimeStatus[]): RuntimeStatus | undefined {
  const ready = runtimes.filter((runtime) => runtime.groundedReady);
  return runtimes.find((runtime) => runtime.isDefault) ?? (ready.length === 1 ? ready[0] : undefined);
}

/** A change that can alter readiness or settings. It stays pending until the cards show its effect. */
export function useRuntimeChange<Input = void>(change: (input: Input) => Promise<unknown>) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: change,
    onSettled: () => client.invalidateQueries({ queryKey: ["runtimes"] }),
  });
}
