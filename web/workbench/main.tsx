import { render } from "preact";
import { Themed } from "../shared/theme.tsx";

render(<Themed>Workbench</Themed>, document.body);
