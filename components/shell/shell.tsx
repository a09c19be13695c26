"use client";

import { useEffect, useState, type ReactNode } from "react";
import { Pending } from "@/components/controls/empty-state";
import { Icon, IconButton } from "@/components/widgets/icon";
import { PageLink } from "@/components/controls/page-link";
import { useLiveEstate } from "@/components/data/live-estate";
import { changeAddress, useAddress } from "@/components/data/use-address";
import type { Account } from "@/lib/view/viewer";
import { Banners } from "./banners";
import { Legend } from "./legend";
import { PAGES, UNIT_PAGES } from "./pages";
import { SignOut } from "./sign-out";
import { SourcesButton } from "./sources-button";
import { switchTheme } from "./theme";
import { useCommandPalette } from "./use-command-palette";
import { useTabIcon } from "./use-tab-icon";

type Overlay = "palette" | "legend";

function overlayFor(event: KeyboardEvent): Overlay | undefined {
  if (event.key === "k" && (event.ctrlKey || event.metaKey)) return "palette";
  if (event.target instanceof Element && event.target.closest("input, select, textarea, dialog")) return undefined;
  return event.key === "/" ? "palette" : event.key === "?" ? "legend" : undefined;
}

/** On a phone, the pages scroll sideways. */
function bringIntoView(link: HTMLElement | null) {
  link?.parentElement?.scrollTo({ left: link.offsetLeft - (innerWidth - link.offsetWidth) / 2 });
}

function Navigation() {
  const { path, parameters } = useAddress();
  return (
    <nav
      aria-label="Pages"
      className="order-last -mx-1 flex w-full overflow-x-auto [scrollbar-width:none] max-sm:-mx-3 max-sm:w-screen max-sm:mask-x-from-93% max-sm:px-4 lg:order-none lg:mx-0 lg:w-auto lg:shrink-0"
    >
      {PAGES.map((page) => (
        <PageLink
          key={page.path}
          page={page.path}
          parameters={UNIT_PAGES.includes(page.path) ? { unit: parameters.unit } : undefined}
          ref={page.path === path ? bringIntoView : undefined}
          aria-current={page.path === path ? "page" : undefined}
          className="flex h-10 items-center border-y-2 border-transparent px-2 font-medium whitespace-nowrap text-muted -outline-offset-4 hover:text-ink aria-[current]:border-b-accent aria-[current]:text-ink lg:h-13 xl:px-2.5"
        >
          {page.title}
        </PageLink>
      ))}
    </nav>
  );
}

export function Shell({ account, children }: { account?: Account; children: ReactNode }) {
  const { estate, freshness, error } = useLiveEstate();
  const { root, at } = useAddress().parameters;
  const [overlay, setOverlay] = useState<Overlay>();
  const close = () => setOverlay(undefined);
  const palette = useCommandPalette();
  useTabIcon();

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const wanted = overlayFor(event);
      if (!wanted) return;
      event.preventDefault();
      setOverlay(wanted);
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);

  return (
    <div data-stale={freshness?.stale} className="flex min-h-dvh flex-col lg:h-dvh">
      <header className="border-b border-line bg-surface">
        <a href="#content" className="button fixed top-2 left-2 z-50 not-focus:-translate-y-16">
          Skip to the content
        </a>
        <div className="flex flex-wrap items-center gap-x-2 px-3 lg:flex-nowrap lg:px-4">
          <PageLink
            page="/"
            aria-label="Wavegate"
            className="flex h-12 shrink-0 items-center gap-2 text-[15px] font-semibold tracking-tight lg:mr-1 xl:mr-3"
          >
            <img src="/icon.svg" alt="" width={24} height={24} />
            <span className="max-sm:hidden lg:max-xl:hidden">Wavegate</span>
          </PageLink>
          <Navigation />
          <div className="flex min-w-0 flex-1 items-center justify-end gap-2">
            <SourcesButton />
            <button
              type="button"
              aria-label="Search"
              onClick={() => setOverlay("palette")}
              className="button text-muted"
            >
              <Icon name="search" />
              <span className="max-xl:hidden">Search</span>
              <kbd aria-hidden className="chip font-sans max-xl:hidden">
                Ctrl K
              </kbd>
            </button>
            <IconButton icon="help" label="Legend and keys" onClick={() => setOverlay("legend")} />
            <IconButton icon="theme" label="Switch between light and dark" onClick={switchTheme} />
            {account && <SignOut account={account} />}
          </div>
        </div>
        <Banners />
      </header>
      <main id="content" className="relative flex min-h-0 flex-1 flex-col lg:overflow-y-auto">
        {estate ? children : <Pending what="the estate" error={error} />}
        {!estate && error && (root ?? at) && (
          <button
            type="button"
            className="button mx-auto mb-auto"
            onClick={() => changeAddress(at ? { at: undefined } : { root: undefined, unit: undefined })}
          >
            {at ? "Back to now" : "Show the default root"}
          </button>
        )}
      </main>
      {overlay === "palette" && estate && palette && (
        <palette.CommandPalette onClose={close} onLegend={() => setOverlay("legend")} />
      )}
      {overlay === "legend" && <Legend onClose={close} />}
    </div>
  );
}
