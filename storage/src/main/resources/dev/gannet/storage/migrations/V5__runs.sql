alter table generations add column chunk_tokens integer not null default 0;
-- Set by a reindex: nodes then load this model for the generation, whichever they are configured with.
alter table generations add column model_source text;

-- The standby is the index being built, or the one to roll back to. While its run is active, every
-- write after the version standby_until reaches it too.
alter table tenants add column standby bigint references generations;
alter table tenants add column standby_run text;
alter table tenants add column standby_was_active boolean not null default false;
alter table tenants add column standby_until bigint;

alter table sources add column configured boolean not null default false;

drop index documents_of_source;
create index documents_of_source on documents (tenant, source, id) where source is not null;

-- A token bucket for each source, as the time at which it will be full again.
create table source_buckets (
  tenant text not null,
  source text not null,
  full_at timestamptz not null,
  primary key (tenant, source)
);

-- What a scope other than its connection's own has listed, and so may retire.
create table scope_documents (
  tenant text not null,
  scope text not null,
  id text collate "C" not null,
  primary key (tenant, scope, id)
);

create table runs (
  id text primary key,
  number bigint generated always as identity,
  tenant text not null,
  kind text not null,
  connection text not null,
  scope text not null,
  mode text not null,
  subject text,
  confirms_deletions boolean not null,
  idempotency_key text,
  -- Only one active run of a tenant may hold each.
  lock text,
  -- The advisory lock of the process that runs it directly, or else its workflow's id.
  owner bigint,
  workflow text,
  status text not null default 'PENDING',
  active boolean generated always as (status in ('PENDING', 'RUNNING', 'PAUSED')) stored,
  priority integer not null,
  awaits_approval boolean not null default false,
  approved boolean not null default false,
  note text,
  error_code text,
  error text,
  ticket bigint not null default nextval('tickets'),
  acl bytea,
  pages integer not null default 0,
  cursor text,
  batches integer not null default 0,
  listing text not null default 'OPEN',
  listed bigint not null default 0,
  created bigint not null default 0,
  updated bigint not null default 0,
  unchanged bigint not null default 0,
  deleted bigint not null default 0,
  stale bigint not null default 0,
  failed bigint not null default 0,
  skipped bigint not null default 0,
  embedded bigint not null default 0,
  held bigint not null default 0,
  created_at timestamptz not null default now(),
  finished_at timestamptz,
  -- When the last finished sync of its scope began, or else when it did.
  changes_since timestamptz not null default now(),
  traceparent text,
  tidied boolean not null default false
);
create unique index runs_lock on runs (tenant, lock) where active;
create unique index runs_idempotency on runs (tenant, idempotency_key);
create index runs_of_tenant on runs (tenant, number);
create index runs_synced on runs (tenant, scope, number)
  where kind in ('SYNC', 'FOLDER') and status in ('SUCCESS', 'PARTIAL');
create index runs_untidied on runs (number) where not tidied;

-- What a run listed. An item that needs no work has no batch.
create table run_items (
  run text not null,
  id text collate "C" not null,
  locator text not null,
  size bigint not null,
  batch integer,
  primary key (run, id)
);
create index run_items_of_batch on run_items (run, batch) where batch is not null;

create table run_batches (
  run text not null,
  batch integer not null,
  primary key (run, batch)
);

create table run_failures (
  run text not null references runs on delete cascade,
  id text collate "C" not null,
  code text not null,
  message text not null,
  primary key (run, id)
);

-- The documents that a run found missing from their source, and has not deleted.
create table run_missing (
  run text not null references runs on delete cascade,
  id text collate "C" not null,
  primary key (run, id)
);
