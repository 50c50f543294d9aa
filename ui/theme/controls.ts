// The look of plain HTML controls, shared by every shadow root.
import { css } from "lit";

export const controls = css`
  :host {
    display: block;
    min-width: 0;
  }
  *,
  ::before,
  ::after {
    box-sizing: border-box;
  }
  [hidden] {
    display: none !important;
  }
  :focus-visible {
    outline: 2px solid var(--wl-accent);
    outline-offset: -1px;
  }
  a {
    color: var(--wl-accent);
  }
  h2,
  h3 {
    margin: 0;
    font-size: 1em;
    font-weight: 650;
  }
  code,
  pre,
  kbd,
  .mono {
    font-family: var(--wl-mono);
    font-size: 0.92em;
  }
  button,
  select,
  input,
  textarea {
    font: inherit;
    color: inherit;
    accent-color: var(--wl-accent);
  }
  button,
  select,
  textarea,
  input:not([type="checkbox"], [type="radio"], [type="range"]) {
    min-height: 30px;
    padding: 3px 9px;
    border: 1px solid var(--wl-border);
    border-radius: 6px;
    background: var(--wl-surface);
  }
  ::placeholder {
    color: var(--wl-muted);
  }
  button {
    cursor: pointer;
  }
  button:hover:enabled {
    background: var(--wl-raised);
  }
  button:disabled {
    cursor: default;
    opacity: 0.45;
  }
  button.quiet {
    border-color: transparent;
    background: none;
  }
  button[aria-pressed="true"] {
    border-color: transparent;
    color: var(--wl-accent);
    background: var(--wl-accent-soft);
  }
  button.primary,
  button.primary:hover:enabled {
    border-color: transparent;
    color: var(--wl-on-accent);
    background: var(--wl-accent);
    font-weight: 600;
  }
  button.link,
  button.link:hover:enabled {
    min-height: 0;
    padding: 0;
    border: 0;
    color: var(--wl-accent);
    background: none;
    text-align: inherit;
    text-decoration: underline;
    text-underline-offset: 2px;
  }
  table {
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
  }
  th,
  td {
    padding: 3px 10px;
    border-bottom: 1px solid var(--wl-grid);
    text-align: left;
  }
  thead th {
    color: var(--wl-muted);
    font-size: 0.9em;
    font-weight: 600;
  }
  tbody th {
    font-weight: inherit;
  }
  .number {
    text-align: right;
    font-variant-numeric: tabular-nums;
  }
  .muted {
    color: var(--wl-muted);
  }
  .empty {
    margin: 0;
    padding: 20px;
    color: var(--wl-muted);
    text-align: center;
  }
  .visually-hidden {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
    white-space: nowrap;
  }
`;
