import { useEffect } from "preact/hooks";

/** Names the browser's tab, once there is a name. */
export function useTitle(name?: string): void {
  useEffect(() => {
    if (name) document.title = `${name} · spritereel`;
  }, [name]);
}
