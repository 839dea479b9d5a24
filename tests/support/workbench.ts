/** Talks to a workbench as its page does. */
export function pageOf({ url }, run = "") {
  const address = (route) => `${url}${route}?run=${encodeURIComponent(run)}`;
  const get = async (route) => await (await fetch(address(route))).json();
  const act = async (type, rest) => {
    const body = JSON.stringify({ type, ...rest });
    return await (await fetch(address("state"), { method: "POST", body })).json();
  };
  /** The first state in the event stream for which `test` holds. */
  async function until(test) {
    const { body } = await fetch(address("events"), { signal: AbortSignal.timeout(60_000) });
    let text = "";
    for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
      const events = (text + chunk).split("\n\n");
      text = events.pop();
      const found = events.map((event) => JSON.parse(event.slice("data: ".length))).find(test);
      if (found) return found;
    }
  }
  return {
    get,
    act,
    until,
    edit: (edit) => act("edit", { edit }),
    set: (options) => act("options", { options }),
    saved: () => until((state) => state.saved),
  };
}
