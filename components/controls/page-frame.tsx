import type { ReactNode } from "react";

export function PageFrame({ wide, children }: { wide?: boolean; children: ReactNode }) {
  const size = wide ? "max-w-[120rem] gap-4" : "max-w-7xl gap-6 sm:py-7";
  return <div className={`mx-auto flex w-full flex-col px-3 py-4 sm:px-6 ${size}`}>{children}</div>;
}

export function PageTitle({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div>
      <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
      <p className="mt-1 max-w-3xl text-muted">{children}</p>
    </div>
  );
}

interface PageSectionProps {
  title: string;
  /** Small print on the title's line, such as a count. */
  remark?: string;
  /** Controls on that line. */
  tools?: ReactNode;
  children: ReactNode;
}

export function PageSection({ title, remark, tools, children }: PageSectionProps) {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-2.5">
      <div className="flex flex-wrap items-center gap-2">
        <h2 className="mr-auto text-[15px] font-semibold tracking-tight">{title}</h2>
        {remark && <span className="text-xs text-muted">{remark}</span>}
        {tools}
      </div>
      {children}
    </section>
  );
}

/** A wide table scrolls sideways on a phone, also from the keyboard. */
export function TablePanel({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div role="group" aria-label={label} tabIndex={0} className="panel relative overflow-x-auto">
      {children}
    </div>
  );
}
