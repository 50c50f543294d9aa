// The colours, type and shapes. Custom properties reach every panel through its shadow root.
import { css } from "lit";

export const tokens = css`
  .theme {
    color-scheme: light;
    --wl-page: #f4f5f8;
    --wl-surface: #ffffff;
    --wl-raised: #f0f1f5;
    --wl-border: #dcdfe6;
    --wl-grid: #eceef2;
    --wl-text: #1a1d26;
    --wl-muted: #565d6e;
    --wl-accent: #4f46e5;
    --wl-on-accent: #ffffff;
    --wl-accent-soft: #eceafd;
    --wl-good: #106b3f;
    --wl-good-soft: #e3f5ea;
    --wl-warn: #7d5200;
    --wl-warn-soft: #fdf3d8;
    --wl-bad: #b3261e;
    --wl-bad-soft: #fdeceb;
    --wl-heat: #f0a04b;
    --wl-shadow: 0 8px 28px #1a1d2626;

    --wl-font: -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Noto Sans", Lato, Arial, sans-serif;
    --wl-mono: ui-monospace, "SF Mono", "Cascadia Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
    --wl-radius: 8px;
  }

  .theme.dark {
    color-scheme: dark;
    --wl-page: #101218;
    --wl-surface: #191c24;
    --wl-raised: #242834;
    --wl-border: #333949;
    --wl-grid: #242834;
    --wl-text: #e8eaf0;
    --wl-muted: #a3aabb;
    --wl-accent: #a5a0ff;
    --wl-on-accent: #14122e;
    --wl-accent-soft: #2a2950;
    --wl-good: #6fd59b;
    --wl-good-soft: #16301f;
    --wl-warn: #f0c45e;
    --wl-warn-soft: #332a12;
    --wl-bad: #ff9c94;
    --wl-bad-soft: #3a1c1c;
    --wl-heat: #a85f1a;
    --wl-shadow: 0 8px 28px #00000099;
  }
`;
