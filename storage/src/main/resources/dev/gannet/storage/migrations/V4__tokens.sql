-- Revoked tokens and subjects, which nodes follow by serial. They outlast a deleted tenant, since
-- its tokens could create it again.
create table revocations (
  serial bigint generated always as identity unique,
  tenant text not null,
  kind text not null check (kind in ('TOKEN', 'SUBJECT')),
  name text not null,
  revoked_at timestamptz not null,
  expires_at timestamptz,
  primary key (tenant, kind, name)
);
