import { useEffect, useRef, type ReactNode } from "react";
import { Icon } from "./icon";
import { TooltipArea } from "./tooltip";

interface DialogProps {
  title: string;
  /** Leaves out the visible title and the close button. */
  bare?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is mounted. The browser traps the focus, and gives it back. */
export function Dialog({ title, bare, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      onClick={(event) => event.target === dialog.current && close()}
      className="mx-auto mt-3 max-h-[calc(100dvh-1.5rem)] sm:mt-[10vh] sm:max-h-[82vh] w-[min(44rem,94vw)] max-w-none rounded-2xl border border-line-strong bg-surface text-ink shadow-2xl backdrop:bg-black/45"
    >
      {!bare && (
        <div className="sticky top-0 z-10 flex items-center justify-between gap-3 border-b border-line bg-surface py-3 pr-3 pl-5">
          <h2 className="text-base font-semibold wrap-anywhere">{title}</h2>
          <button type="button" aria-label="Close" onClick={close} className="button w-8 px-0 text-muted">
            <Icon name="close" />
          </button>
        </div>
      )}
      <TooltipArea container={dialog}>{children}</TooltipArea>
    </dialog>
  );
}
