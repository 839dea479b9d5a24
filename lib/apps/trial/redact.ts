// A trial's report is meant to be sent to strangers. Errors quote addresses, and the server's own
// quote its folders, so every text in the report passes through here.

import { homedir } from "node:os";

/** Where models and node packs come from. A report may link to these. */
const PUBLIC = /^https:\/\/(huggingface\.co|github\.com)\/[^?@]*$/;
const ADDRESS = /\b[a-z][a-z\d+.-]*:\/\/[^\s"'<>]*[^\s"'<>.,:;)]/gi;
/** An IPv4 or bracketed IPv6 address. Versions have three numbers, not four. */
const NUMERIC_HOST = /(\b\d{1,3}(\.\d{1,3}){3}\b|\[[\da-f]*:[\da-f:]*:[\da-f:]*\])(:\d+)?/gi;
/** The folders of an absolute path on any system. Their names may hold spaces. */
const FOLDERS = /(?<![\w.:/\\…-])(?:[a-z]:|~)?[\\/]+(?:[^\s\\/"':][^\\/\n"':,]*[\\/]+)+/gi;
/** A home folder that ends a path, and so would be left as if it were the file's name. */
const HOME = /[\\/](?:home|Users)[\\/]+[^\s\\/"':,]+(?=$|[\s"':,])(?![^\n"':,]*[\\/])/g;

/** Takes addresses, folders and `secrets` out of a text. `urls` are those of the servers. */
export function redactor(
  urls: readonly string[],
  secrets: readonly string[],
): (text: string) => string {
  // A host of one word, such as `wan`, may be any other word too, so it goes only with its port.
  const hosts = urls.flatMap((url) => URL.parse(url) ?? [])
    .flatMap(({ host, hostname }) => hostname.includes(".") ? [host, hostname] : [host]);
  const without = (text: string, words: readonly string[], mark: string): string =>
    words.filter((word) => word.length > 1)
      .reduce((rest, word) => rest.replaceAll(word, mark), text);
  return (text) => {
    const plain = without(text, secrets, "[secret]")
      .replace(ADDRESS, (address) => PUBLIC.test(address) ? address : "[address]")
      .replace(NUMERIC_HOST, "[address]")
      .replace(HOME, "/…/…")
      .replace(FOLDERS, "…/");
    return without(without(plain, hosts, "[address]"), [homedir()], "…");
  };
}

/** A copy of plain data with every text in it changed. */
export function mapTexts<T>(data: T, change: (text: string) => string): T {
  const text = JSON.stringify(
    data,
    (_, value) => typeof value === "string" ? change(value) : value,
  );
  return JSON.parse(text);
}
