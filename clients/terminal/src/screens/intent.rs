use noughts_client::v1::{GetInviteResponse, Room, Rules};

use crate::{
    calls::{Call, SearchOptions},
    session::InviteChoice,
};

/// What the player wants next.
#[derive(Clone)]
pub(crate) enum Intent {
    Quit,
    Home,
    Form(Purpose),
    StrangersMenu,
    RulesForm,
    /// Sets the rules for the rooms that the player makes from now on.
    SetRules(Rules, InviteChoice),
    PasteLink,
    Enter(Box<Room>),
    Call(Call),
}

/// What a form for names and characters leads to.
#[derive(Clone)]
pub(crate) enum Purpose {
    Invite,
    Join(Box<GetInviteResponse>),
    Search(SearchOptions),
    Share,
    Rename,
}

/// Keys, and what each does.
pub(crate) type Keys = Vec<(&'static str, &'static str)>;
