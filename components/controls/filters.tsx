import { useState } from "react";
import { holdsWords, searchWords } from "@/lib/model/search-words";
import { changeAddress, useAddress } from "@/components/data/use-address";

export const hasWords = (text: string, query = "") => holdsWords([text], searchWords(query));

/** A search box whose text is the URL parameter `name`. */
export function TextFilter({ name, label, className = "" }: { name: string; label: string; className?: string }) {
  const value = useAddress().parameters[name] ?? "";
  // The URL follows a moment later, which would move the caret.
  const [typed, setTyped] = useState<string>();
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={typed ?? value}
      onChange={({ target }) => {
        setTyped(target.value);
        changeAddress({ [name]: target.value }, "replace");
      }}
      onBlur={() => setTyped(undefined)}
      className={`field ${className}`}
    />
  );
}

/** A menu for the URL parameter `name`. It stays away while there is nothing to choose. */
export function ChoiceFilter({ name, label, values }: { name: string; label: string; values: (string | undefined)[] }) {
  const chosen = useAddress().parameters[name];
  const choices = [...new Set([...values, chosen])].filter((value) => value !== undefined).sort();
  if (choices.length < 2 && !chosen) return null;
  return (
    <select
      aria-label={label}
      value={chosen ?? ""}
      onChange={({ target }) => changeAddress({ [name]: target.value })}
      className={`field field-sizing-content max-w-48 text-xs ${chosen ? "border-accent font-medium" : ""}`}
    >
      <option value="">Any {label.toLowerCase()}</option>
      {choices.map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}
