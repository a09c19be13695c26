import { headers } from "next/headers";
import type { ReactNode } from "react";
import { Providers } from "@/components/data/providers";
import { Shell } from "@/components/shell/shell";
import { TooltipArea } from "@/components/widgets/tooltip";
import { UNLIMITED } from "@/lib/view/scope";
import { viewerIn } from "@/lib/view/viewer";

export default async function DashboardLayout({ children }: { children: ReactNode }) {
  const viewer = viewerIn(await headers());
  return (
    <Providers isLimited={viewer?.scope !== UNLIMITED}>
      <TooltipArea>
        <Shell account={viewer?.account}>{children}</Shell>
      </TooltipArea>
    </Providers>
  );
}
