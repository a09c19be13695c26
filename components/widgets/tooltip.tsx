"use client";

import { Tooltip as Base } from "@base-ui/react/tooltip";
import { createContext, use, useId, useState, type ReactElement, type ReactNode, type RefObject } from "react";

const HandleContext = createContext<Base.Handle<string> | undefined>(undefined);

interface TooltipAreaProps {
  /** A modal dialog covers the page's popup, so it holds one of its own. */
  container?: RefObject<HTMLElement | null>;
  children: ReactNode;
}

/** One popup for all the tooltips inside. Outside any area, as on the wallboard, a tooltip is left out. */
export function TooltipArea({ container, children }: TooltipAreaProps) {
  const [handle] = useState(Base.createHandle<string>);
  return (
    <HandleContext value={handle}>
      {children}
      {/* Escape must still reach the graph, where it clears the selection. */}
      <Base.Root handle={handle} disableHoverablePopup onOpenChange={(_, event) => event.allowPropagation()}>
        {({ payload }) => (
          <Base.Portal container={container}>
            <Base.Positioner positionMethod="fixed" sideOffset={6} className="pointer-events-none z-50">
              <Base.Popup
                role="tooltip"
                className="max-w-[min(28rem,90vw)] rounded-lg bg-ink px-2.5 py-1.5 text-xs wrap-anywhere whitespace-pre-line text-surface shadow-lg"
              >
                {payload}
              </Base.Popup>
            </Base.Positioner>
          </Base.Portal>
        )}
      </Base.Root>
    </HandleContext>
  );
}

interface TooltipProps {
  text: string | undefined;
  children: ReactElement;
}

/** The tooltip of a link or a button, shown on hover and on focus. A tap works the control. */
export function Tooltip({ text, children }: TooltipProps) {
  const handle = use(HandleContext);
  return handle && text ? <Base.Trigger handle={handle} payload={text} render={children} /> : children;
}

/** The tooltip of plain text, which Tab and a tap reach too. The text must not be inside a link or a button. */
export function TextTooltip({ text, children }: TooltipProps) {
  const handle = use(HandleContext);
  const id = useId();
  if (!handle || !text) return children;
  return (
    <Base.Trigger
      id={id}
      handle={handle}
      payload={text}
      render={children}
      tabIndex={0}
      aria-description={text}
      closeOnClick={false}
      onClick={() => handle.open(id)}
    />
  );
}
