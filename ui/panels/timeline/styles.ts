// The look of a timeline panel: toolbar with the minimap, canvas, legend and caption, from the top down.
import { css } from "lit";

export const timelineStyles = css`
  :host {
    display: flex;
    flex-direction: column;
    height: 100%;
    min-height: 260px;
    container-type: inline-size;
    background: var(--wl-surface);
  }
  .toolbar {
    display: flex;
    align-items: center;
    gap: 2px 10px;
    padding: 4px 8px;
    font-size: 13px;
    white-space: nowrap;
  }
  .toolbar label {
    display: flex;
    align-items: center;
    gap: 5px;
    min-width: 0;
  }
  .toolbar label > span {
    color: var(--wl-muted);
  }
  .toolbar select,
  .toolbar button {
    min-width: 28px;
    min-height: 28px;
    padding: 1px 6px;
  }
  .zoom {
    display: flex;
    margin-left: auto;
  }
  .body {
    position: relative;
    flex: 1 1 0;
    min-height: 110px;
  }
  .plot,
  .transcript,
  canvas {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
  }
  .plot,
  .minimap {
    cursor: crosshair;
    touch-action: pan-y;
    user-select: none;
    -webkit-user-select: none;
  }
  .plot:focus-visible::after {
    content: "";
    position: absolute;
    inset: 0;
    border: 2px solid var(--wl-accent);
  }
  /* A finger on the labels scrolls the rows; elsewhere a vertical swipe scrolls the page. */
  .labels {
    position: absolute;
    inset: 0 auto 0 0;
    cursor: ns-resize;
    touch-action: none;
  }
  .minimap {
    position: relative;
    flex: 1 1 0;
    height: 28px;
    cursor: ew-resize;
  }
  .transcript {
    overflow: auto;
    padding: 0 8px;
    background: var(--wl-surface);
    font-size: 13px;
  }
  .transcript table {
    width: 100%;
    margin-bottom: 10px;
  }
  .transcript caption {
    padding: 4px 10px;
    font-weight: 600;
    text-align: left;
  }
  .tip {
    position: absolute;
    z-index: 5;
    width: max-content;
    max-width: min(340px, 70%);
    padding: 6px 9px;
    border: 1px solid var(--wl-border);
    border-radius: 6px;
    background: var(--wl-surface);
    box-shadow: var(--wl-shadow);
    font-size: 12px;
    line-height: 1.5;
    overflow-wrap: anywhere;
    pointer-events: none;
  }
  .tip div > code:not(:only-child) {
    color: var(--wl-muted);
  }
  .legend {
    flex: none;
    max-height: 36px;
    margin: 4px 0;
    padding: 0 10px;
    overflow-y: auto;
    scrollbar-width: thin;
  }
  .caption {
    flex: none;
    height: calc(2.9em + 11px);
    margin: 0;
    padding: 5px 10px;
    overflow-y: auto;
    border-top: 1px solid var(--wl-grid);
    font-size: 13px;
    line-height: 1.45;
  }
  .caption [role="alert"] {
    color: var(--wl-bad);
  }
  /* Two lines hold every colour only without the profiler's names. */
  @container (max-width: 720px) {
    .legend code {
      display: none;
    }
    .caption {
      height: calc(4.35em + 11px);
    }
  }
  @container (max-width: 560px) {
    .toolbar {
      flex-wrap: wrap;
      gap: 2px 5px;
    }
    .minimap {
      flex-basis: 100%;
      order: 1;
    }
    .toolbar label.optional > span {
      position: absolute;
      clip-path: inset(50%);
    }
    .legend {
      max-height: 76px;
      column-gap: 10px;
    }
    .caption {
      height: calc(5.8em + 11px);
    }
  }
`;
