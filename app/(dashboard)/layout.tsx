import type { ReactNode } from "react";
import { Providers } from "@/components/data/providers";
import { Shell } from "@/components/shell/shell";

export default function DashboardLayout({ children }: { children: ReactNode }) {
  return (
    <Providers>
      <Shell>{children}</Shell>
    </Providers>
  );
}
