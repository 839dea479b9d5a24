import { useEffect, useMemo, useState } from "preact/hooks";
import { Connection, type Snapshot } from "./connection.ts";

/** A run's connection, and what it knows now. */
export function useConnection(run: string): [Snapshot, Connection] {
  const [snapshot, setSnapshot] = useState<Snapshot>({ waiting: [], gone: false });
  const connection = useMemo(() => new Connection(run, setSnapshot), [run]);
  useEffect(() => () => connection.close(), [connection]);
  return [snapshot, connection];
}
