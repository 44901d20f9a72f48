//! Ratings: counting the results of rated games, and the leaderboard.

mod counting;
mod leaderboard;
mod ranks;
mod rating;
mod results;
mod store;

pub(crate) use self::{
    leaderboard::{expire_ranks, leaderboard},
    ranks::{rerank, unrank},
    rating::Rating,
    results::ResultConsumer,
    store::{RATINGS_LOCK, RatingStore},
};
