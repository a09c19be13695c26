import type { ReactNode } from "react";
import { Providers } from "@/components/data/providers";
import { Shell } from "@/components/shell/shell";
import { TooltipArea } from "@/components/widgets/tooltip";

export default function DashboardLayout({ children }: { children: ReactNode }) {
  return (
    <Providers>
      <TooltipArea>
        <Shell>{children}</Shell>
      </TooltipArea>
    </Providers>
  );
}
