// A word with its definition behind it, for any panel to use. It brings its own styles.
import { css, html, LitElement, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import { type TermName, terms } from "./terms.ts";
import { capitalised, type InstructionSet, inWordsOf } from "./words.ts";

/** Returns a term's definition, in an instruction set's words. */
export function definition(name: TermName, isa: InstructionSet): string {
  // The entry for a pass quotes another use of AMD's word for a warp.
  return isa === "hsail" && name === "pass" ? inWordsOf(isa, terms.pass.split(". ")[0]) : inWordsOf(isa, terms[name]);
}

/** A term that opens its definition. `text` is how the sentence spells it, in NVIDIA's words. */
export function term(name: TermName, isa: InstructionSet, text: string = name): TemplateResult {
  const heading = capitalised(inWordsOf(isa, name));
  return html`<warpline-term .heading=${heading} .meaning=${definition(name, isa)}>${inWordsOf(isa, text)}</warpline-term>`;
}

/** The terms that a sentence is searched for. Words that are also plain English are left out. */
const sought = (Object.keys(terms) as TermName[])
  .filter((name) => !["issue", "cycle", "kernel", "thread", "pc", "stall"].includes(name))
  .sort((a, b) => b.length - a.length);

/** Makes a term of the first use of each in a sentence, which is already in the instruction set's words. */
export function glossed(sentence: string, isa: InstructionSet): (string | TemplateResult)[] {
  const unused = new Map(sought.map((name) => [inWordsOf(isa, name).toLowerCase(), name]));
  const pattern = new RegExp(`(?<![\\w-])((?:${[...unused.keys()].join("|")})(?:e?s)?)(?![\\w-]|\\.\\w)`, "i");
  return sentence.split(pattern).map((part, at) => {
    const word = part.toLowerCase();
    const key = [word, word.slice(0, -1), word.slice(0, -2)].find((stem) => unused.has(stem));
    const name = at % 2 === 1 && key && unused.get(key);
    if (!name) return part;
    unused.delete(key);
    return term(name, isa, part);
  });
}

@customElement("warpline-term")
export class Term extends LitElement {
  static override styles = css`
    button {
      all: unset;
      display: inline;
      cursor: help;
      text-decoration: underline dotted var(--wl-muted) 1px;
      text-underline-offset: 3px;
    }
    button:focus-visible {
      outline: 2px solid var(--wl-accent);
    }
    [popover] {
      box-sizing: border-box;
      width: min(320px, 100vw - 16px);
      margin: 0;
      padding: 10px 12px;
      border: 1px solid var(--wl-border);
      border-radius: var(--wl-radius);
      color: var(--wl-text);
      background: var(--wl-surface);
      box-shadow: var(--wl-shadow);
      font: 14px / 1.45 var(--wl-font);
      text-align: left;
      white-space: normal;
    }
    b {
      display: block;
    }
  `;

  @property({ attribute: false }) heading = "";
  @property({ attribute: false }) meaning = "";

  protected override render(): unknown {
    return html`<button popovertarget="meaning"><slot></slot></button
      ><span id="meaning" popover role="note" @beforetoggle=${this.#place}><b>${this.heading}</b>${this.meaning}</span>`;
  }

  /** Puts the definition under the word, or over it in the lower half of the window. */
  #place(event: Event): void {
    const { left, top, bottom } = this.getBoundingClientRect();
    const x = Math.max(8, Math.min(left, innerWidth - 328));
    const [above, below] = [`auto auto ${innerHeight - top + 4}px`, `${bottom + 4}px auto auto`];
    (event.target as HTMLElement).style.inset = `${top > innerHeight / 2 ? above : below} ${x}px`;
  }
}
