import Link from "next/link";
import type { ComponentProps } from "react";
import { useAddress, type Parameters } from "@/components/data/use-address";

type PageLinkProps = Omit<ComponentProps<"a">, "href"> & { page: string; parameters?: Parameters };

/** Keeps the root and the moment. Within a page it changes the URL without asking the server. */
export function PageLink({ page, parameters, ...anchor }: PageLinkProps) {
  const { linkTo, path } = useAddress();
  const href = linkTo(page, parameters);
  return (
    <Link
      {...anchor}
      href={href}
      prefetch={false}
      onNavigate={(event) => {
        if (page !== path) return;
        event.preventDefault();
        history.pushState(null, "", href);
      }}
    />
  );
}
