import { Toggle } from "@base-ui/react/toggle";
import { ToggleGroup } from "@base-ui/react/toggle-group";
import type { ReactNode } from "react";

interface SegmentedProps<Value> {
  label: string;
  value: Value;
  options: readonly { value: Value; label: ReactNode }[];
  onChange: (value: Value) => void;
}

/** A choice of one among a few. Toggles are known by their index, since Base UI takes an empty value for none. */
export function Segmented<Value extends string>({ label, value, options, onChange }: SegmentedProps<Value>) {
  return (
    <ToggleGroup
      value={[String(options.findIndex((option) => option.value === value))]}
      onValueChange={([index]) => {
        const chosen = options[Number(index)];
        if (chosen) onChange(chosen.value);
      }}
      aria-label={label}
      className="inline-flex max-w-full flex-wrap rounded-lg border border-line bg-sunken p-0.5"
    >
      {options.map((option, index) => (
        <Toggle
          key={option.value}
          value={String(index)}
          className="inline-flex h-6.5 items-center gap-1.5 rounded-md px-2.5 text-xs font-medium whitespace-nowrap text-muted hover:text-ink aria-pressed:bg-surface aria-pressed:text-ink aria-pressed:shadow-xs"
        >
          {option.label}
        </Toggle>
      ))}
    </ToggleGroup>
  );
}
