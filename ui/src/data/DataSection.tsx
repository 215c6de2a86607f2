import { Keys } from "./Keys";
export function DataSection() {
  return <Keys />;
}
