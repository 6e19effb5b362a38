-- | A stand-in for the course's types, written from a description of them.
module OhTypes where

data Suit = Spade | Club | Diamond | Heart deriving (Eq, Ord, Enum, Bounded)

instance Show Suit where
  show suit = ["\9824\9827\9830\9829" !! fromEnum suit]

data Rank = Two | Three | Four | Five | Six | Seven | Eight | Nine | Ten | Jack | Queen | King | Ace
  deriving (Eq, Ord, Enum, Bounded, Show)

data Card = Card Suit Rank deriving (Eq, Ord, Show)

type PlayerId = String

type Trick = [(Card, PlayerId)]

data Seat = Seat {name :: PlayerId}

data Score = Score {name :: PlayerId, score :: Int}
