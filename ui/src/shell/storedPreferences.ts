type Preference = "theme" | "language";

/** Empty means that the browser decides. */
export function readPreference(name: Preference): string {
  try {
    return localStorage.getItem(`dartlab.${name}`) ?? "";
  } catch {
    return ""; // the browser blocks site data
  }
}

export function savePreference(name: Preference, value: string): void {
  localStorage.setItem(`dartlab.${name}`, value);
}
