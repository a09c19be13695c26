import { useEffect, useState } from "react";
import { Icon } from "@/components/widgets/icon";

/** The clipboard API is missing on plain http, which is common inside a company's network. */
async function copy(text: string): Promise<boolean> {
  if (window.isSecureContext) {
    await navigator.clipboard.writeText(text);
    return true;
  }
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  return document.execCommand("copy");
}

export function CopyButton({ label, text, className = "" }: { label: string; text: () => string; className?: string }) {
  const [outcome, setOutcome] = useState<"Copied" | "Could not copy">();
  useEffect(() => {
    const timer = outcome && setTimeout(() => setOutcome(undefined), 2_000);
    return () => clearTimeout(timer);
  }, [outcome]);
  const onClick = () =>
    void copy(text())
      .catch(() => false)
      .then((copied) => setOutcome(copied ? "Copied" : "Could not copy"));
  return (
    <button type="button" onClick={onClick} className={`button ${className}`}>
      <Icon name={outcome === "Copied" ? "done" : "copy"} className="text-muted" />
      <span aria-live="polite">{outcome ?? label}</span>
    </button>
  );
}
