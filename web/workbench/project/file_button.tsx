import type { ComponentChildren, JSX } from "preact";

/** A button that asks for a file, and takes one that is dropped on it. */
export function FileButton(
  { onFile, large, children }: {
    onFile: (file: File) => unknown;
    large?: boolean;
    children: ComponentChildren;
  },
): JSX.Element {
  return (
    <label
      class={large ? "wb-drop" : "button wb-file"}
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        event.stopPropagation();
        const [file] = event.dataTransfer!.files;
        if (file) onFile(file);
      }}
    >
      {children}
      <input
        type="file"
        onChange={({ currentTarget: input }) => {
          const [file] = input.files!;
          if (file) onFile(file);
          // The same file may be chosen again after it is painted on.
          input.value = "";
        }}
      />
    </label>
  );
}
