import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import type { JobOptions } from "../api/http";

const KEPT_LINES = 500;

/** Work on the server that reports progress. Leaving stops it; its end refreshes what it may have changed. */
export function useJob<Input, Result>(
  run: (input: Input, options: JobOptions) => Promise<Result>,
  changes: string,
) {
  const client = useQueryClient();
  const [lines, setLines] = useState<string[]>([]);
  const controller = useRef<AbortController>(null);
  useEffect(() => () => controller.current?.abort(), []);

  const mutation = useMutation({
    mutationFn: (input: Input) => {
      setLines([]);
      controller.current = new AbortController();
      const onProgress = (line: string) => setLines((before) => [...before.slice(-KEPT_LINES), line]);
      return run(input, { onProgress, signal: controller.current.signal });
    },
    onSettled: () => client.invalidateQueries({ queryKey: [changes] }),
  });
  return { ...mutation, lines };
}
