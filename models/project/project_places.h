#pragma once

#include "project/source_plan.h"

namespace qs {

/// Where the things that a project's configuration names are, as seen from this machine. Every call may throw Error.
class ProjectPlaces {
public:
    /// All must outlive it. What it has to assume is added to `assumed`.
    ProjectPlaces(const SourceRequest& request, const std::string& folder, const SharedTunnel& tunnel,
                  const php::Value& config, Labels& assumed)
        : m_request(request), m_folder(folder), m_tunnel(tunnel), m_config(config), m_assumed(assumed) {}

    /// An empty name is the default connection.
    php::Value databaseNamed(const std::string& given) const;
    sql::Address reachable(const php::Value& database) const;
    sql::TablePlace table(const php::Value& connectionName, const php::Value& table,
                          const std::string& usualTable) const;
    redis::Place redis(const std::string& name) const;
    redis::HorizonPlace horizon() const;
    /// For an entry of `queue.connections`.
    mixed::QueuePlace queue(const php::Value& connection) const;
    /// In a container the project has another path.
    std::string onThisMachine(const std::string& path) const;

private:
    /// A container knows its neighbours by names that mean nothing out here.
    void reach(net::Endpoint& endpoint, std::string_view sailPortVariable) const;
    /// Empty unless the project runs in Sail, and that is one of its `services`.
    std::optional<int> sailPort(const std::string& host, std::string_view services, std::string_view variable,
                                int port) const;

    const SourceRequest& m_request;
    const std::string& m_folder;
    const SharedTunnel& m_tunnel;
    const php::Value& m_config;
    Labels& m_assumed;
};

DotEnv envOfProject(const SourceRequest& request, const std::string& folder);

} // namespace qs
