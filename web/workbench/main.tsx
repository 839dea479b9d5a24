import { render } from "preact";
import { Themed } from "../shared/theme.tsx";
import { App } from "./app.tsx";
import layout from "./workbench.css" with { type: "text" };
import panels from "./panels/panels.css" with { type: "text" };

const theme = new URLSearchParams(location.search).get("theme");

render(
  <Themed theme={theme === "dark" || theme === "light" ? theme : undefined}>
    <style>{layout + panels}</style>
    <App />
  </Themed>,
  document.body,
);

// The notebook's cell waits for this, and otherwise shows the viewer alone.
if (parent !== self) parent.postMessage({ spritereel: "ready" }, "*");
