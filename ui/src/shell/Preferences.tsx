import { Settings2 } from "lucide-react";
import { useState } from "react";
import { Menu, MenuChoices } from "../common/Menu";
import { t } from "../i18n";
import { readPreference, savePreference } from "./storedPreferences";

export function applyTheme(): void {
  document.documentElement.dataset.theme = readPreference("theme");
}

export function Preferences() {
  const [theme, setTheme] = useState(() => readPreference("theme"));
  return (
    <Menu
      trigger={
        <button type="button" className="nav-item">
          <Settings2 /> {t.preferences.label}
        </button>
      }
    >
      <MenuChoices
        label={t.preferences.theme}
        value={theme}
        choices={[
          { value: "", label: t.preferences.automatic },
          { value: "light", label: t.preferences.light },
          { value: "dark", label: t.preferences.dark },
        ]}
        onChange={(next) => {
          savePreference("theme", next);
          setTheme(next);
          applyTheme();
        }}
      />
      <MenuChoices
        label={t.preferences.language}
        value={readPreference("language")}
        choices={[
          { value: "", label: t.preferences.automatic },
          { value: "ko", label: "한국어" },
          { value: "en", label: "English" },
        ]}
        onChange={(next) => {
          savePreference("language", next);
          location.reload();
        }}
      />
    </Menu>
  );
}
