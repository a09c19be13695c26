import { Tooltip } from "./tooltip";

const ICONS = {
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9ZM10.5 10.5l3 3",
  close: "m4 4 8 8m0-8-8 8",
  copy: "M5.5 5.5h8v8h-8ZM2.5 10.5v-8h8",
  done: "m3 8.5 3.2 3.2L13 4.5",
  next: "m6 3.5 4.5 4.5L6 12.5",
  external: "M9 2.5h4.5V7m0-4.5L7.5 8.5M12 10v3.5H2.5V4H6",
  download: "M8 2.5v8m-3.5-3.5L8 10.5 11.5 7M3 13.5h10",
  play: "M4.5 2.8v10.4L13 8Z",
  sidebar: "M2.5 3h11v10h-11ZM6.2 3v10",
  plus: "M3.5 8h9M8 3.5v9",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6m4 0h3.5V6m0 4v3.5H10m-4 0H2.5V10",
  theme: "M13.5 9.6A5.8 5.8 0 0 1 6.4 2.5a5.8 5.8 0 1 0 7.1 7.1Z",
  help: "M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8ZM6.2 6.4a1.8 1.8 0 1 1 2.7 1.6c-.6.3-.9.6-.9 1.2M8 11.3v.01",
  leave: "M6.5 2.5h-4v11h4M6 8h7.5m-3-3 3 3-3 3",
  branch: "M4.5 2v8m0 0a2 2 0 1 0 0 4 2 2 0 0 0 0-4Zm7-7.5a2 2 0 1 0 0 4 2 2 0 0 0 0-4Zm0 4c0 3-2 5.5-5 5.5",
  cluster: "M8 1.8 13.5 5v6L8 14.2 2.5 11V5ZM2.5 5 8 8l5.5-3M8 8v6.2",
} as const;

export type IconName = keyof typeof ICONS;

export function Icon({ name, className = "" }: { name: IconName; className?: string }) {
  return (
    <svg viewBox="0 0 16 16" aria-hidden className={`size-3.5 shrink-0 ${className}`}>
      <path
        d={ICONS[name]}
        fill="none"
        stroke="currentColor"
        strokeWidth={1.5}
        strokeLinecap="round"
        strokeLinejoin="round"
      />
    </svg>
  );
}

export function IconButton({ icon, label, onClick }: { icon: IconName; label: string; onClick: () => void }) {
  return (
    <Tooltip text={label}>
      <button type="button" aria-label={label} onClick={onClick} className="button w-8 px-0 text-muted">
        <Icon name={icon} />
      </button>
    </Tooltip>
  );
}
