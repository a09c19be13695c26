"use client";

import Link from "next/link";
import { EmptyState } from "@/components/controls/empty-state";

export default function NotFound() {
  return (
    <div className="flex min-h-dvh flex-col">
      <header className="border-b border-line bg-surface px-3 lg:px-4">
        <Link href="/" className="flex h-13 w-fit items-center gap-2 text-[15px] font-semibold tracking-tight">
          <img src="/icon.svg" alt="" width={24} height={24} /> Wavegate
        </Link>
      </header>
      <main className="flex flex-1">
        <EmptyState isPage title="There is no such page">
          <p>
            A unit is at <code className="font-mono text-xs">/units/NAMESPACE/NAME</code>.
          </p>
          <Link className="button" href="/">
            Go to the overview
          </Link>
        </EmptyState>
      </main>
    </div>
  );
}
