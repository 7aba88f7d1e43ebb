-- One row, which ties this catalog to its object store.
create table installation (
  id uuid primary key,
  marked boolean not null
);
insert into installation values (gen_random_uuid(), false);

create sequence tickets;

create table generations (
  id bigint generated always as identity primary key,
  model_name text,
  model_digest text,
  dimensions integer not null,
  metric text not null,
  chunker integer not null,
  analyzer integer not null
);

-- Every transaction that changes a tenant locks its row first. A deleted tenant keeps the row,
-- so that its versions only rise.
create table tenants (
  id text primary key,
  deleted boolean not null default false,
  active_version bigint not null default 0,
  layout bigint not null default 0,
  cleared_at bigint not null default 0,
  generation bigint references generations,
  accepts_vectors boolean not null default false
);

-- A deleted document keeps its row, with no attributes. The rows that have a logged_version are
-- the change log: each overrides the segments that were folded before that version.
create table documents (
  tenant text not null,
  id text collate "C" not null,
  revision bigint not null,
  content_ticket bigint not null,
  acl_ticket bigint not null,
  metadata_ticket bigint not null,
  source_version bigint,
  source text,
  content_hash text,
  stamp text,
  attributes bytea,
  content_version bigint,
  logged_version bigint,
  primary key (tenant, id)
);
create index documents_change_log on documents (tenant, logged_version) where logged_version is not null;
create index documents_of_source on documents (tenant, source) where source is not null;

-- Parsed text and callers' vectors: all that is needed to build the index again.
create table contents (
  tenant text not null,
  id text collate "C" not null,
  version bigint not null,
  content bytea not null,
  primary key (tenant, id)
) with (toast_tuple_target = 8160); -- Floats do not compress, and trying slows every write.

create table segments (
  name text primary key,
  tenant text not null,
  generation bigint not null references generations,
  state text not null check (state in ('registered', 'live', 'retired')),
  folded_version bigint,
  registered_at timestamptz not null default now()
);
create index segments_of_tenant on segments (tenant, state);

create table groups (
  tenant text not null,
  name text not null,
  members text[] not null,
  version bigint not null,
  primary key (tenant, name)
);
create index groups_by_version on groups (tenant, version);

create table sources (
  tenant text not null,
  name text not null,
  location text not null,
  acl bytea not null,
  size_when_held integer not null,
  primary key (tenant, name)
);
