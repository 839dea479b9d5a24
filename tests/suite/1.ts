import { declarePart } from "../support/suite.ts";

await declarePart(import.meta.url);
