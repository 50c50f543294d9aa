// Highlighting for each language. It only colours: the core decides what is valid.
import { StreamLanguage, type StreamParser, type StringStream } from "@codemirror/language";
import { cpp } from "@codemirror/legacy-modes/mode/clike";
import { json } from "@codemirror/legacy-modes/mode/javascript";
import type { Extension } from "@codemirror/state";
import type { Language } from "./types.ts";

const cudaWords: [RegExp, string][] = [
  [/^__(global|device|host|shared|constant|restrict|forceinline|noinline|launch_bounds|align)__$/, "keyword"],
  [/^(threadIdx|blockIdx|blockDim|gridDim|warpSize|atomic[A-Z]\w+|__[a-z]\w*[a-z0-9])$/, "builtin"],
  [/^(half2?|dim3|(u?char|u?short|u?int|float|double)[234])$/, "type"],
];

const cuda: typeof cpp = {
  ...cpp,
  token(stream, state) {
    const style = cpp.token(stream, state);
    if (style === "comment") return style;
    return cudaWords.find(([pattern]) => pattern.test(stream.current()))?.[1] ?? style;
  },
};

interface AssemblyState {
  inComment: boolean;
  /** Whether the statement's opcode has gone by. */
  inOperands: boolean;
}

function blockComment(stream: StringStream, state: AssemblyState): string {
  state.inComment = !stream.match(/^.*?\*\//);
  if (state.inComment) stream.skipToEnd();
  return "comment";
}

/** PTX and HSAIL share a shape: labels, then an opcode with its modifiers, then operands. */
function assembly(register: RegExp, label: RegExp): StreamParser<AssemblyState> {
  return {
    startState: () => ({ inComment: false, inOperands: false }),
    token(stream, state) {
      if (stream.sol()) state.inOperands = false;
      if (state.inComment || stream.match("/*")) return blockComment(stream, state);
      if (stream.eatSpace()) return null;
      if (stream.match(/^\/\/.*/)) return "comment";
      if (stream.match(/^"[^"]*"?/)) return "string";
      if (stream.match(register)) return "builtin";
      if (stream.match(label)) return "labelName";
      if (stream.match(/^\d[\w.]*/)) return "number";
      if (stream.match(/^\.\w+/)) {
        state.inOperands = true;
        return "meta";
      }
      if (!state.inOperands && stream.match(/^[a-z][\w.:]*/)) {
        state.inOperands = true;
        return "keyword";
      }
      if (!stream.match(/^[\w%&$]+/) && /[;{]/.test(stream.next() ?? "")) state.inOperands = false;
      return null;
    },
    languageData: { commentTokens: { line: "//" } },
  };
}

export const languages: Record<Language, Extension> = {
  cuda: StreamLanguage.define(cuda),
  ptx: StreamLanguage.define(assembly(/^(@!?%?\w+|%[\w.]+)/, /^(\$[\w$]+:?|\w+:(?!:))/)),
  hsail: StreamLanguage.define(assembly(/^\$[csdq]\d+/, /^@[\w.]+:?/)),
  json: StreamLanguage.define(json),
  text: [],
};
