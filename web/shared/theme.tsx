/// <reference lib="dom" />
/// <reference lib="dom.iterable" />
import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import css from "./theme.css" with { type: "text" };

export type Theme = "light" | "dark";

const ThemeContext = createContext<Theme>("light");
const PREFERS_DARK = "(prefers-color-scheme: dark)";

/** The theme in force, for what is drawn on a canvas. */
export function useTheme(): Theme {
  return useContext(ThemeContext);
}

/** The root of a page. It follows the notebook's or the system's theme, unless given one. */
export function Themed({ theme, children }: { theme?: Theme; children: ComponentChildren }) {
  const [host, setHost] = useState(hostTheme);
  useEffect(() => {
    const update = () => setHost(hostTheme());
    const media = matchMedia(PREFERS_DARK);
    const observer = new MutationObserver(update);
    media.addEventListener("change", update);
    observer.observe(document.body, { attributes: true });
    return () => {
      media.removeEventListener("change", update);
      observer.disconnect();
    };
  }, []);
  return (
    <div class="themed" data-theme={theme ?? host}>
      <style>{css}</style>
      <ThemeContext.Provider value={theme ?? host}>{children}</ThemeContext.Provider>
    </div>
  );
}

/** JupyterLab and VS Code name their theme on the body, whatever the system prefers. */
function hostTheme(): Theme {
  const { jpThemeLight, vscodeThemeKind } = document.body.dataset;
  if (jpThemeLight) return jpThemeLight === "true" ? "light" : "dark";
  if (vscodeThemeKind) return vscodeThemeKind.endsWith("light") ? "light" : "dark";
  return matchMedia(PREFERS_DARK).matches ? "dark" : "light";
}
