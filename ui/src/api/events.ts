import type { AnyBody } from "./schema";

/** Of all bodies, only the events of a run carry a turn's id. */
type Stamped<Body> = Body extends unknown ? ("turnId" extends keyof Body ? Body : never) : never;

export type AnyEvent = Extract<Stamped<AnyBody>, { type: string }>;
