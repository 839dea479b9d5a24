// An older Deno cannot parse `import defer`, so the rest loads only after this check.
const [major, minor] = Deno.version.deno.split(".").map(Number);
if (major < 2 || major === 2 && minor < 8) {
  console.error(
    `spritereel needs Deno 2.8 or later, and this is ${Deno.version.deno}. Run: deno upgrade`,
  );
  Deno.exit(1);
}
await import("./main.ts");
