import type { Layout } from "./layout.ts";

/** A grid without an end: the corner of one of its cells, and their side. */
export type Placement = Pick<Layout, "x" | "y" | "cell">;
