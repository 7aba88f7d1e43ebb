-- Temporal holds the schedules, but lists them only after a delay. A row is added before its
-- schedule is created, so it may name one that does not exist.
create table schedule_ids (
  tenant text not null,
  id text not null,
  primary key (tenant, id)
);

-- The rows of `contents`, and their bytes.
alter table tenants add column documents bigint not null default 0;
alter table tenants add column bytes bigint not null default 0;
update tenants t set (documents, bytes) =
  (select count(*), coalesce(sum(octet_length(content)), 0) from contents where tenant = t.id);
