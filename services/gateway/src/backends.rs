use noughts_service::Link;

/// The services behind the gateway.
pub struct Backends {
    pub rooms: Link,
    pub matchmaking: Link,
    pub opponent: Link,
    pub notifier: Option<Link>,
}
