// The public face of <warpline-assignment>. docs/teaching.md describes it.
import type { Diagnostic } from "../api/index.ts";

/** One thing that an assignment asks for. */
export interface AssignmentCheck {
  readonly kind: "buffer" | "goal";
  /** The buffer's name, or the figure's. */
  readonly name: string;
  readonly title: string;
  /** A goal never passes while a buffer is wrong. */
  readonly passed: boolean;
  /** The goal was met, but with wrong results. */
  readonly withheld?: boolean;
  /** A goal's figure, or the number of a buffer's wrong elements. */
  readonly value?: number;
  readonly detail?: string;
  readonly hint?: string;
}

export interface AssignmentVerdict {
  readonly passed: boolean;
  /** Why the program did not run to its end. */
  readonly error?: Diagnostic;
  readonly checks: readonly AssignmentCheck[];
}

export interface WarplineAssignmentElement extends HTMLElement {
  /** Checks the program in the editor, as the Check button does. */
  check(): Promise<AssignmentVerdict>;
}

declare global {
  interface HTMLElementTagNameMap {
    "warpline-assignment": WarplineAssignmentElement;
  }
  interface GlobalEventHandlersEventMap {
    /** A check ended. */
    "warpline-check": CustomEvent<AssignmentVerdict>;
  }
}
