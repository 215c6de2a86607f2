type Preference = "theme" | "language";

/** Empty means that the browser decides. */
export function readPreference(name: Preference): string {
  return globalThis.localStorage?.getItem(`dartlab.${name}`) ?? "";
}

export function savePreference(name: Preference, value: string): void {
  localStorage.setItem(`dartlab.${name}`, value);
}
